behavior cut { execute { true -> chop(oak). } }
behavior dine { priority 9. needs spoon. execute { true -> eat(soup). } }
