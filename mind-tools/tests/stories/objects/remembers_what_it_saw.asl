behavior cut { needs axe. until done. execute { true -> chop(oak). } }
