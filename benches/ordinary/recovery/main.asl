// Failure and recovery: a courier retries a delivery that fails, and returns the parcel after three attempts.
parcels(20000).
max_attempts(3).
delivered(0).
returned(0).
failures(0).

road_blocked(Parcel, Attempt) :- (Parcel + Attempt) mod 3 == 0.
at_home(Parcel, Attempt) :- (Parcel * 7 + Attempt * 3) mod 5 < 3.
damaged(Parcel) :- Parcel mod 11 == 0.

!work.

+!work : parcels(N)
   <- for (.range(Parcel, 1, N)) {
         !deliver(Parcel, 1);
      }
      ?delivered(D); ?returned(R); ?failures(F);
      .print("delivered ", D, ", returned ", R, ", failed attempts ", F);
      .stopMAS.

+!deliver(Parcel, Attempt)
   <- !drive(Parcel, Attempt);
      !ring(Parcel, Attempt);
      !hand_over(Parcel);
      ?delivered(D);
      -+delivered(D + 1).
-!deliver(Parcel, Attempt) : max_attempts(Max) & Attempt < Max
   <- !note_failure;
      !deliver(Parcel, Attempt + 1).
-!deliver(_, _) : returned(R)
   <- !note_failure;
      -+returned(R + 1).

+!drive(Parcel, Attempt) : road_blocked(Parcel, Attempt) <- .fail.
+!drive(Parcel, _) <- -+at(address(Parcel)).

+!ring(Parcel, Attempt) <- ?at_home(Parcel, Attempt).

+!hand_over(Parcel) : at(address(Parcel)) & not damaged(Parcel).

+!note_failure : failures(F) <- -+failures(F + 1).
