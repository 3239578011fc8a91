"""Material for a class: the lessons, and the small models that they use."""
