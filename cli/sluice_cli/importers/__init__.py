"""`sluice import`: rules that are written in another form."""
