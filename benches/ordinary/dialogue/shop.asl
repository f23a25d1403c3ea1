// Quotes a price that moves with its sales, and has the bank collect it.
cost(tea, 12). cost(rice, 7). cost(salt, 3). cost(oil, 15). cost(soap, 5).
sold(tea, 0). sold(rice, 0). sold(salt, 0). sold(oil, 0). sold(soap, 0).

+?price(Good, Price) : cost(Good, Cost) & sold(Good, N)
   <- Price = Cost + N div 10.

+!sell(Order, Good)[source(Buyer), agreed(Price)] : sold(Good, N)
   <- -sold(Good, N);
      +sold(Good, N + 1);
      .send(bank, achieve, collect(Buyer, Price)[order(Order)]).
