emotion suspicion(Who) { rate 0.5 while sees(Who). rate -0.1. wary(Who) above 0.5. }
