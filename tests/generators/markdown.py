def table(titles, rows):
    lines = []
    for cells in (titles, ["---"] * len(titles), *rows):
        lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n")
    return "".join(lines)
