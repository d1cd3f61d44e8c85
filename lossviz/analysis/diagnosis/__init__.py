"""What a scene's rows say about the model: its errors, its baseline and its calibration."""
