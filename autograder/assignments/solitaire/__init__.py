"""The solitaire lab, week two: a referee plays the program and checks each rule."""
