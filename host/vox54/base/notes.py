"""Notes for the user that are no errors. Python prints them on standard error, unless its logging is set up."""

import logging

log = logging.getLogger("vox54")
