# 100:
from dataclasses import dataclass, field

@dataclass
class Table:
    rack: list = field(default_factory=list)
    turns: int = 0

def ask(table: Table) -> int:
    """Muestra todo y pide una jugada."""
    return 1

def take(table: Table) -> None:
    """Toma la carta visible."""
    return

def draw(table: Table) -> None:
    """Roba una carta."""
    return

def main() -> None:
    table = Table()
    # decide what to do each turn
    while (choice := ask(table)) != 0:
        match choice:
            case 1:
                take(table)
            case 2:
                draw(table)
        table.turns += 1
    print("Turns:", table.turns)

main()
