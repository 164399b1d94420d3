"""The stages of `rulewright check`, trial games included."""
