// .include loads a module into a namespace.
{ register_function("my.double", 1, "double") }
double(X, Y) :- Y = 2 * X.
!go.
+!go <- .include("parts/counter.asl", a); .concat("parts/", "counter.asl", File); .include(File, NS); .wait(100);
  !a::bump; !a::bump; !NS::bump; ?a::count(A); ?NS::count(B); .print(A, B); .print(my.double(A) + 1);
  .findall(N, Space::count(N), Ns); .sort(Ns, S); .print(S); if (not count(_)) { .print("none here") };
  .namespace_set_prop(a, colour, red); .namespace_get_prop(a, colour, C); .namespace_get_prop(a, size, D, small); .print(C, D);
  .stopMAS.
