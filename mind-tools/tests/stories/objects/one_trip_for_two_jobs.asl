behavior water { priority 2. needs can. execute { true -> water(roses); .done. } }
behavior trim { priority 1. needs shears. execute { true -> trim(box); .done. } }
