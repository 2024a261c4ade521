"""What every live page has in the kernel: commands in, snapshots out, and work that is done later."""
