"""From signals to decisions: calibration, propagation, selection and repair."""
