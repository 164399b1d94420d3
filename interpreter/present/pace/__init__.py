"""When things are shown: the story at the speed of reading, and questions after it."""
