"""The solitaire lab, week one: a top-down design, read from its syntax tree."""
