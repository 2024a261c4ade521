"""The computer's levels, and how Expert aims, hides and learns."""
