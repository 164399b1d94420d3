"""Every rulebook as an OpenSpiel game or a PettingZoo environment."""
