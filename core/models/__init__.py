"""The catalogue of models, and the fits that many values of a hyperparameter can share."""
