// Loops, branches, lists and strings: a shop prices its orders and writes a label for each.
orders(10000).
catalogue([apple, bread, cheese, dates, eggs, flour, grapes, honey, jam, lemon, milk, nuts]).
chilled([cheese, eggs, milk]).
takings(0).
longest("").
parcels(small, 0).
parcels(medium, 0).
parcels(large, 0).

!start.

+!start : orders(N)
   <- +next(1);
      while (next(Order) & Order <= N) {
         !basket(Order, Items);
         !price(Items, Price);
         !label(Order, Items, Label);
         !book(Items, Price, Label);
         -+next(Order + 1);
      }
      ?takings(Total); ?longest(Longest);
      .findall(parcels(Size, Count), parcels(Size, Count), Parcels);
      .sort(Parcels, Sorted);
      .print("took ", Total, " for ", Sorted);
      .print("the longest label is ", Longest);
      .stopMAS.

+!basket(Order, Items) : catalogue(All)
   <- .length(All, N);
      .findall(Item, .range(I, 1, 3 + Order mod 7) & .nth((Order * 5 + I * I * 7 + I) mod N, All, Item), Picked);
      .sort(Picked, Items).

+!price(Items, Price) : chilled(Chilled)
   <- -+subtotal(0);
      for (.member(Item, Items)) {
         .term2string(Item, Name);
         ?subtotal(Sum);
         if (.member(Item, Chilled)) {
            -+subtotal(Sum + 3 * .length(Name));
         } else {
            -+subtotal(Sum + 2 * .length(Name));
         }
      }
      ?subtotal(Price).

+!label(Order, Items, Label)
   <- .union(Items, [], Distinct);
      !join(Distinct, Text);
      .concat("#", Order, ": ", Text, Label).

+!join([Item], Text) <- .concat("", Item, Text).
+!join([Item|Rest], Text) <- !join(Rest, Tail); .concat(Item, ", ", Tail, Text).

+!book(Items, Price, Label) : takings(Total) & longest(Longest)
   <- .length(Items, N);
      if (N > 7) {
         Size = large;
      } elif (N > 4 | .substring("milk", Label)) {
         Size = medium;
      } else {
         Size = small;
      }
      -parcels(Size, Count);
      +parcels(Size, Count + 1);
      -+takings(Total + Price);
      if (.length(Label) > .length(Longest)) {
         -+longest(Label);
      }.
