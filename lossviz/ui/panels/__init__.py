"""What several pages share: their base class, and panels that are told what to show."""
