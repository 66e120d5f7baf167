"""RISK's rules, dice and battle odds as compiled kernels."""
