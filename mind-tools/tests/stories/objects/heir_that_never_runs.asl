behavior water { priority 2. needs can. execute { true -> water(roses); .done. } }
behavior greet { priority 1. execute { true -> say(hello); .done. } }
behavior beans { needs can. execute { true -> water(beans); .done. } }
