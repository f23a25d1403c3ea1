// Dialogues: a buyer asks four shops for a quote, orders from the cheapest, and waits for the bank's receipt.
purchases(4000).
shops([shop1, shop2, shop3, shop4]).
goods([tea, rice, salt, oil, soap]).
trusted(bank).

!buy(1).

+!buy(Order) : purchases(N) & Order > N
   <- .send(bank, askAll, balance(_, _), Balances);
      .findall(account(Who, Sum), .member(balance(Who, Sum), Balances), Accounts);
      .sort(Accounts, Sorted);
      .print(N, " purchases leave ", Sorted);
      .stopMAS.
+!buy(Order) : shops(Shops) & goods(Goods)
   <- .nth(Order mod 5, Goods, Good);
      for (.member(Shop, Shops)) {
         .send(Shop, askOne, price(Good, _), price(_, Price));
         +quote(Good, Price)[from(Shop), order(Order)];
      }
      .findall(offer(P, S), quote(Good, P)[from(S), order(Order)], Offers);
      .min(Offers, offer(Best, Seller));
      .abolish(quote(Good, _));
      .send(Seller, achieve, sell(Order, Good)[agreed(Best)]).

+receipt(Order, Amount)[source(Sender), payee(_)] : trusted(Sender)
   <- .abolish(receipt(Order, Amount));
      !!buy(Order + 1).
