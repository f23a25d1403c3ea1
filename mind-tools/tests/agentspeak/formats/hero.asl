// .printf, .puts and .log.
hail(Who) :- .puts("hail #{Who}").
!go.
+!go <- .printf("%5.2f|%-8s|%08.3f|%+.0f|%,.1f|%%", 3.14159, axe, -2.5, 2.5, 1234567.25);
  .printf("%s %s %s %S %.2s %6s|", 3, "s", f(x), up, long, 1.5); .printf("%2$s %1$s %.2f %e", a, b);
  .print(unreached).
-!go <- .printf("%.2f %.1f %e %.2e", 1.005, 0.25, 12345.678, 0.000125); .printf("%2$s %1$s", a, b);
  N = 3; S = "three"; .puts("#{N} is #{S}, #{ no } #{lower}"); .puts("<#{N}>", R); .print(R);
  .log(info, "at ", info); .log(warning, warned); .log(fine, hidden); .log(severe, 1, 2);
  .print(Free, " ", f(Free), " ", [a|Tail]); .print; .println("a\nb");
  .print(1e21, " ", 1/3, " ", 1e-5, " ", 0-0, " ", 12345678.5, " ", -7 mod 3, " ", 7.5 mod 2, " ", -7 div 2, " ", 2 ** 0.5, " ", 1/0, " ", -2 ** 2);
  .stopMAS.
