"""One game in progress: seats, autosave, undo and pacing. It needs no terminal."""
