"""The hunt: sink one fleet in as few shots as you can, with nobody firing back."""
