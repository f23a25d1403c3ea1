kind(spare).
