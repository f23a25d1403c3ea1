+!count(Sorted) <- .all_names(All); .delete(df, All, Names); .sort(Names, Sorted).
