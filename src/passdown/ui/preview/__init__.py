"""What the panes show for each kind of row in the tree, prepared off the UI thread."""
