behavior cut { execute { true -> chop(oak). } emergency +incoming(X) { dodge(X) } }
@errand[priority(20)] +called(P) <- move_to(P).
