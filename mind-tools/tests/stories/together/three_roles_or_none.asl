joint lift : load(L) { role A. role B : strong. role C : nimble. claims crane.
    execute A { using(crane, K) -> play(K). } execute B { using(crane, K) -> circle(K). } execute C { true -> sit(L). } }
