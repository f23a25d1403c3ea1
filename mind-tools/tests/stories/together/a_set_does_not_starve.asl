behavior forge { claims token(a) & token(b). execute { true -> work(iron). } }
behavior use(T) { claims token(T). execute { true -> work(T); .done. } }
