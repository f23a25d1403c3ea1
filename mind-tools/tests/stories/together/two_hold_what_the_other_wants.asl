behavior hold(A, B) { claims token(A). persistent. execute { go -> !use(B). } }
behavior use(B) { claims token(B). execute { true -> play(B). } }
