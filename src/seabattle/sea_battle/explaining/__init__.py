"""Why a bot fires where it does."""
