"""The training methods that matchers share: LBG, GMM, HMM, MLP and channel compensation."""
