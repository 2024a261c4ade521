"""What any live page needs: commands go up to a screen, and snapshots come down."""
