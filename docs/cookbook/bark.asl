line("Halt!").
line("Who goes there?").
line("I see you!").

remember said(_) for 1min.

+intruder <- !bark.
-!bark.

behavior bark {
    uses mouth.
    claims token(bark)[0].
    weighted.
    execute { [sticky, score(1)] line(L) & not said(L) -> .broadcast(tell, said(L)); +said(L); say(L); .done. }
}
