// Puts a queen in each row of a board. The benchmark adds `size` and each `column`.

effect put(Row, Column) <- +taken(Column); +rising(Row + Column); +falling(Row - Column).

!solve.

@[lookahead] +!solve : size(Rows) <- !fill(Rows).

+!fill(0).
+!fill(Row) : Row > 0 & column(Column) & not taken(Column) & not rising(Row + Column) & not falling(Row - Column)
    <- put(Row, Column); !fill(Row - 1).
