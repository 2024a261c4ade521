"""What a notebook adds to a session: kept games, points, remembered choices and inviting a friend."""
