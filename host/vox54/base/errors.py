"""The exceptions of vox54. Each message is one line that says what was wrong and what to try."""


class Vox54Error(Exception):
    """Bad input, or a request that cannot be met."""


# What Python, NumPy and cffi raise for a value that is missing, or of another shape or type than vox54 wrote.
MALFORMED = ArithmeticError, AttributeError, LookupError, TypeError, ValueError


class NotEnoughSpeechError(Vox54Error):
    """The audio was read, but holds too little speech for the job."""
