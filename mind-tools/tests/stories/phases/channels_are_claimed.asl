behavior walk { uses legs. execute { true -> move_to(gate); .done. } }
behavior chop { uses legs, hands. execute { true -> chop(oak); .done. } }
behavior hone { uses hands. execute { true -> hone; .done. } }
behavior focus { priority 5. execute { true -> trim(box); .done. } }
+friend <- wag.
