kind(temp).
