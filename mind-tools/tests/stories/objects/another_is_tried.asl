behavior cut { needs axe. execute { true -> chop(oak). } }
