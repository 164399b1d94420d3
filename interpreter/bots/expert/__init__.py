"""The `expert` bot: a search that the learned network guides."""
