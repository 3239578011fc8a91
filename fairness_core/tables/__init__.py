"""Result tables as people read them: in a page, a terminal, a CSV file or a workbook."""
