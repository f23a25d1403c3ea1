!roam.

+!roam <- wander.
