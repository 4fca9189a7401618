"""Values to styled lines. Nothing here is a widget, and no text is ever parsed as markup."""
