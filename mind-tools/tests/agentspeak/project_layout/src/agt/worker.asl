kind(worker).
