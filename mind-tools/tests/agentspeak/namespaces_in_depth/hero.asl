// Namespaces in triggers, messages, rules and failures.
{ include("parts/purse.asl", gold) }
{ include("parts/purse.asl", silver) }
{ begin namespace(inner) }
secret(1).
+!tell <- ?secret(X); .print(X); +known(secret); .findall(K, inner::known(K), L); .print(L); !default::plain.
{ end }
!go.
+!plain <- .print(plain).
+!go <- !gold::earn(2); !silver::earn(5); !gold::earn(1); .findall([N, A], N::amount(A), L); .sort(L, S); .print(S); !inner::tell;
  !gold::spend(9); .send(self, tell, gold::gift(1)); .wait(100); gold::amount(3) =.. U; .print(U); NS = silver; ?NS::rich; .print(rich);
  +NS::~debt; .abolish(gold::amount(_)); .count(_::amount(_), C); .print(C); .stopMAS.
+NS::gift(X)[source(W)] <- .print(NS, X, W).
+silver::~debt <- .print("no debt").
