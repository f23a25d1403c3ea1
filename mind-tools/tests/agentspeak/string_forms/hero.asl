// The less usual forms of the actions on strings.
!go.
+!go <- .substring("abcdef", A, 2); .substring("abcdef", B, 1, 3); .substring(C, "abcdef", 4); .print(A, " ", B, " ", C);
  .findall(S, .substring("aa", "aaab aa", S), Ss); .findall([S,E], .substring(ab, f(ab, cab), S, E), Es); .print(Ss, Es);
  .replace("a1b22", "[0-9]+", "<$0>", R1); .replace(f(x), "(f)(.)", "$2$1", R2); .print(R1, " ", R2);
  .delete("a.", "banana", D1); .delete(1, "abc", D2); .delete(1, 3, "abcde", D3); .delete(7, "abc", D4); .print([D1,D2,D3,D4]);
  .findall(P, .prefix(P, "abc"), Ps); .findall(P, .suffix(P, "abc"), Us); .print(Ps, Us);
  .concat('Big cat', 1.5, "x", f("y"), [1], T); .print(T);
  if (.concat(a, b, ab)) { .print("an atom is compared as text") };
  .upper_case(f(a), U); .lower_case("ÀB", L); .reverse("abc", V); .print(U, L, V);
  .term2string(X, "p(1,[a|[b]],\"s\")[k]"); .term2string("s", Y); .term2string(Z, "1+2"); .print(X, " ", Y, " ", Z);
  .findall(I-0, .nth(I, "abca", "a"), Is); .print(Is);
  .stopMAS.
